package io.reviewloop.access;

import io.reviewloop.model.NodeId;
import io.reviewloop.model.Permission;
import io.reviewloop.model.Visibility;
import org.jspecify.annotations.Nullable;

/** What somebody may do in which repository, whichever token they use. */
interface Rights {
    Rights OPERATORS = new Rights() {
        @Override
        public Permission in(String repository, @Nullable NodeId id) {
            return Permission.WRITE;
        }

        @Override
        public Visibility where(Permission needed) {
            return Visibility.EVERYTHING;
        }
    };

    /** {@code repository} is owner/name. With an {@code id}, there is no permission unless the name leads to that repository. */
    Permission in(String repository, @Nullable NodeId id);

    Visibility where(Permission needed);
}
