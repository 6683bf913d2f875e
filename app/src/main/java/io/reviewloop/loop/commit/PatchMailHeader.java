package io.reviewloop.loop.commit;

import static java.util.Objects.requireNonNull;

import io.reviewloop.loop.Change;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;

/** Renders the header that git format-patch puts before a commit's diff. */
public final class PatchMailHeader {
    private PatchMailHeader() {}

    /** Omits our trailers, because a loop on the new pull request would otherwise treat the commit as its own. */
    public static String heading(Change change) {
        return """
            From %s Mon Sep 17 00:00:00 2001
            From: ReviewLoop <reviewloop@users.noreply.invalid>
            Date: %s
            Content-Type: text/plain; charset=UTF-8
            Subject: [PATCH] %s
            ---
            """.formatted(
                        change.commit(),
                        DateTimeFormatter.RFC_1123_DATE_TIME.format(
                                requireNonNull(change.pushedAt()).atOffset(ZoneOffset.UTC)),
                        change.message().replaceAll("(?m)^ReviewLoop-.*\n", "").strip());
    }
}
