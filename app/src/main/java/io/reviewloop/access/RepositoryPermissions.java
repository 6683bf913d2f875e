package io.reviewloop.access;

import io.reviewloop.github.Permission;
import io.reviewloop.platform.database.VisibleRepositories;
import io.reviewloop.platform.ids.NodeId;
import org.jspecify.annotations.Nullable;

/** A caller's permissions in each repository, regardless of the scope of their token. */
interface RepositoryPermissions {
    RepositoryPermissions OPERATOR = new RepositoryPermissions() {
        @Override
        public Permission permissionIn(String repository, @Nullable NodeId id) {
            return Permission.WRITE;
        }

        @Override
        public VisibleRepositories repositoriesWith(Permission needed) {
            return VisibleRepositories.EVERYTHING;
        }
    };

    /** With an {@code id}, there is no permission unless owner/name still refers to that repository. */
    Permission permissionIn(String repository, @Nullable NodeId id);

    VisibleRepositories repositoriesWith(Permission needed);
}
