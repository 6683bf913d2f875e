/** A pull request as GitHub describes it. */
@NullMarked
package io.reviewloop.github;

import org.jspecify.annotations.NullMarked;
