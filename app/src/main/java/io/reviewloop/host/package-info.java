/** What the service has on its own machine, or is told of: the data folder, its PostgreSQL, and its address. */
@NullMarked
package io.reviewloop.host;

import org.jspecify.annotations.NullMarked;
