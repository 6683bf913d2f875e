package io.reviewloop.text;

import static java.util.Objects.requireNonNull;

import io.reviewloop.model.Change;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;

/** What git format-patch puts ahead of a commit's diff. */
public final class Mailbox {
    private Mailbox() {}

    /** Without the trailers, by which a loop on the new pull request would take the commit for its own. */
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
