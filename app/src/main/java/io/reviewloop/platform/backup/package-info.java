/** Copies the database to a file, and back. */
@NullMarked
package io.reviewloop.platform.backup;

import org.jspecify.annotations.NullMarked;
