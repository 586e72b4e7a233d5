# `make install` and `make uninstall`, with the usual PREFIX and DESTDIR.

# The pkg-config file needs an absolute path, and not every shell expands the ~ in PREFIX=~/x.
prefix_starts = $(filter $(1)%,$(firstword $(PREFIX)/))
ABSOLUTE_PREFIX := $(if $(call prefix_starts,~/),$(HOME)$(PREFIX:~%=%),$(if \
    $(call prefix_starts,/),,$(CURDIR)/)$(PREFIX))

BINDIR     ?= $(ABSOLUTE_PREFIX)/bin
LIBDIR     ?= $(ABSOLUTE_PREFIX)/lib
INCLUDEDIR ?= $(ABSOLUTE_PREFIX)/include

PUBLIC_HEADERS := $(patsubst core/include/%,%,$(shell find core/include -name '*.h'))
SHARED_FILE    := libtileprof.so.$(VERSION)
LIBRARY_FILES  := libtileprof.a libtileprof.so $(SONAME) $(SHARED_FILE) pkgconfig/tileprof.pc

.PHONY: install uninstall

# Libs.private, not Requires.private: no public header includes a dependency's, so users of the
# shared library need none of their -dev packages.
install: all
	umask 022 && mkdir -p '$(DESTDIR)$(LIBDIR)/pkgconfig'
	install -D -m 755 -t '$(DESTDIR)$(BINDIR)' $(BUILD)/tileprof
	for header in $(PUBLIC_HEADERS); do \
	    install -D -m 644 core/include/$$header '$(DESTDIR)$(INCLUDEDIR)'/$$header || exit; done
	install -m 644 -t '$(DESTDIR)$(LIBDIR)' $(BUILD)/libtileprof.a
	install -m 755 $(BUILD)/libtileprof.so '$(DESTDIR)$(LIBDIR)/$(SHARED_FILE)'
	ln -sf $(SHARED_FILE) '$(DESTDIR)$(LIBDIR)/$(SONAME)'
	ln -sf $(SONAME) '$(DESTDIR)$(LIBDIR)/libtileprof.so'
	@printf '%s\n' 'prefix=$(ABSOLUTE_PREFIX)' 'libdir=$(LIBDIR)' 'includedir=$(INCLUDEDIR)' '' \
	    'Name: tileprof' 'Description: Tiled tensor operators for the CPU' 'Version: $(VERSION)' \
	    'Cflags: -I"$${includedir}"' 'Libs: -L"$${libdir}" -ltileprof' \
	    'Libs.private: $(strip $(LIBRARY_LIBS))' >'$(DESTDIR)$(LIBDIR)/pkgconfig/tileprof.pc'
	chmod 644 '$(DESTDIR)$(LIBDIR)/pkgconfig/tileprof.pc'

uninstall:
	rm -f '$(DESTDIR)$(BINDIR)/tileprof' \
	    $(foreach file,$(LIBRARY_FILES),'$(DESTDIR)$(LIBDIR)/$(file)') \
	    $(foreach file,$(PUBLIC_HEADERS),'$(DESTDIR)$(INCLUDEDIR)/$(file)')
	test ! -d '$(DESTDIR)$(INCLUDEDIR)/tileprof' || \
	    find '$(DESTDIR)$(INCLUDEDIR)/tileprof' -type d -empty -delete
