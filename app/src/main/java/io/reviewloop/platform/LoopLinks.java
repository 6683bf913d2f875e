package io.reviewloop.platform;

import java.util.function.Supplier;

/** Builds the links to a loop. The base URL is supplied lazily, since the port may be chosen at startup. */
public record LoopLinks(Supplier<String> base) {
    public String page(long id) {
        return base.get() + "/loops/" + id;
    }

    public String loop(long id) {
        return base.get() + "/api/v1/loops/" + id;
    }
}
