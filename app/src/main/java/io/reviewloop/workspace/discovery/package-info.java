/** Finds verify and format commands in a repository's files. */
@NullMarked
package io.reviewloop.workspace.discovery;

import org.jspecify.annotations.NullMarked;
