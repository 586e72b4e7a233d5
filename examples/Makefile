# Builds against an installed tileprof. If pkg-config does not find it:
#   PKG_CONFIG_PATH=PREFIX/lib/pkgconfig make

PKG_CONFIG ?= pkg-config
CFLAGS ?= -O2 -Wall -Wextra

.PHONY: all clean
all: softmax transformer

# The run path finds the library under a prefix that the loader does not search.
softmax transformer: %: %.c
	$(CC) $(CFLAGS) -pthread $< $(shell $(PKG_CONFIG) --cflags --libs tileprof) \
	    -Wl,-rpath,'$(shell $(PKG_CONFIG) --variable=libdir tileprof)' -o $@

# Only libtileprof is linked statically: Debian ships no static cJSON.
softmax-static: softmax.c
	$(CC) $(CFLAGS) $< $(patsubst -ltileprof,-l:libtileprof.a,\
	    $(shell $(PKG_CONFIG) --cflags --static --libs tileprof)) -o $@

clean:
	rm -f softmax softmax-static transformer
