package io.reviewloop.notify;

import java.util.List;

/** A notification in words. All of it is plain text, which each channel has to keep from becoming markup. */
record Message(String id, String headline, List<String> paragraphs, List<Link> links) {
    record Link(String label, String url) {}
}
