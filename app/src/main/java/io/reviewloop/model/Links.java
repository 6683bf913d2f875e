package io.reviewloop.model;

import java.util.function.Supplier;

/** The links that we send. The base is asked for late, since the port may be chosen at start. */
public record Links(Supplier<String> base) {
    public String page(long id) {
        return base.get() + "/loops/" + id;
    }

    public String loop(long id) {
        return base.get() + "/api/v1/loops/" + id;
    }
}
