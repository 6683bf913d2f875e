/** Keeps calls and writes within GitHub's rate limits. */
@NullMarked
package io.reviewloop.github.ratelimit;

import org.jspecify.annotations.NullMarked;
