/** What the service keeps on its own machine: the data folder, and the embedded PostgreSQL in it. */
@NullMarked
package io.reviewloop.host;

import org.jspecify.annotations.NullMarked;
