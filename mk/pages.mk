# The HTML report's sources are joined into one page, which reports/html.c embeds.

# main.js comes last, because it starts the page.
PAGE_SCRIPTS := $(filter-out %/main.js,$(sort $(wildcard reports/html/*.js))) reports/html/main.js
PAGE_SOURCES := reports/html/page.html reports/html/style.css $(PAGE_SCRIPTS)

$(BUILD)/page.html: mk/join-page.sh $(PAGE_SOURCES)
	@mkdir -p $(@D)
	@echo "  JOIN  $@"
	@sh $^ >$@

$(call objects,reports/html.c): $(BUILD)/page.html
$(call objects,reports/html.c) tidy/reports/html.c: \
    TP_CFLAGS += -DTP_HTML_PAGE_FILE='"$(BUILD)/page.html"'
