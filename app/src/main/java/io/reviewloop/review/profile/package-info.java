/** Review bots that are described by a file in {@code reviewers}, and the code that reads their text. */
@NullMarked
package io.reviewloop.review.profile;

import org.jspecify.annotations.NullMarked;
