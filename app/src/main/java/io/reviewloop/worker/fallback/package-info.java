/** Gives tasks to other workers while the first one is out of quota or down. */
@NullMarked
package io.reviewloop.worker.fallback;

import org.jspecify.annotations.NullMarked;
