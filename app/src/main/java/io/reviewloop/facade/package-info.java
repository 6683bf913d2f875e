/** What the doors call. Each call of a service says who asks. */
@NullMarked
package io.reviewloop.facade;

import org.jspecify.annotations.NullMarked;
