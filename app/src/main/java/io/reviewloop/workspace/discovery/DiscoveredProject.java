package io.reviewloop.workspace.discovery;

import io.reviewloop.workspace.Language;

/** A folder with a manifest. */
record DiscoveredProject(String manifest, Ecosystem ecosystem) {
    String folder() {
        return RepositoryPaths.parent(manifest);
    }

    String file(String name) {
        return RepositoryPaths.child(folder(), name);
    }

    Language language() {
        return ecosystem.language();
    }
}
