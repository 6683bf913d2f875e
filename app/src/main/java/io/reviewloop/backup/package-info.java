/** Copies the database to a file, and back. */
@NullMarked
package io.reviewloop.backup;

import org.jspecify.annotations.NullMarked;
