/** What a worker's edit may not do. Start at {@code DiffCheck}. */
@NullMarked
package io.reviewloop.diffcheck;

import org.jspecify.annotations.NullMarked;
