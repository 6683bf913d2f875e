package io.reviewloop.access;

import io.reviewloop.model.Permission;
import io.reviewloop.model.Visibility;

/** What somebody may do in which repository, whichever token they use. */
interface Rights {
    Rights OPERATORS = new Rights() {
        @Override
        public Permission in(String repository) {
            return Permission.WRITE;
        }

        @Override
        public Visibility where(Permission needed) {
            return Visibility.EVERYTHING;
        }
    };

    /** {@code repository} is owner/name. */
    Permission in(String repository);

    Visibility where(Permission needed);
}
