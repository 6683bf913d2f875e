/** Adds up what loops have achieved and cost, for a repository and a period. */
@NullMarked
package io.reviewloop.loop.insights;

import org.jspecify.annotations.NullMarked;
