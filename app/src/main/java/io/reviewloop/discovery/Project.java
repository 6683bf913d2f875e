package io.reviewloop.discovery;

import io.reviewloop.model.Language;

/** A folder with a manifest. */
record Project(String manifest, Ecosystem ecosystem) {
    String folder() {
        return Folders.parent(manifest);
    }

    String file(String name) {
        return Folders.child(folder(), name);
    }

    Language language() {
        return ecosystem.language();
    }
}
