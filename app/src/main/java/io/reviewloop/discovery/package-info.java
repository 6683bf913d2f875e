/** Finds a repository's verify and format commands in its files. Pure functions. */
@NullMarked
package io.reviewloop.discovery;

import org.jspecify.annotations.NullMarked;
