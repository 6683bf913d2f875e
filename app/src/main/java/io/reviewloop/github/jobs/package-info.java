/** Quartz jobs of which each credential has its own. */
@NullMarked
package io.reviewloop.github.jobs;

import org.jspecify.annotations.NullMarked;
