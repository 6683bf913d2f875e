/** The filter through which confined builds and workers reach the network. */
@NullMarked
package io.reviewloop.network;

import org.jspecify.annotations.NullMarked;
