package io.reviewloop.platform.ids;

/** What git accepts in place of a tree. A commit stands for its tree, but is never equal to it. */
public sealed interface TreeIsh permits CommitId, TreeId {
    String value();
}
