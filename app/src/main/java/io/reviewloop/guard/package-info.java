/** What a worker's edit and an agent's tool call may not do. */
@NullMarked
package io.reviewloop.guard;

import org.jspecify.annotations.NullMarked;
