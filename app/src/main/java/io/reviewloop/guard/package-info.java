/** What a worker's edit may not do. */
@NullMarked
package io.reviewloop.guard;

import org.jspecify.annotations.NullMarked;
