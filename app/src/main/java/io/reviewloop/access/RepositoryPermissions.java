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

    /**
     * {@code repository} is owner/name. If {@code id} is given, there is no permission unless the name still refers to
     * the repository with that id.
     */
    Permission permissionIn(String repository, @Nullable NodeId id);

    VisibleRepositories repositoriesWith(Permission needed);
}
