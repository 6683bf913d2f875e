/** Makes the HTTP clients for every call that the service and the command line make themselves. */
@NullMarked
package io.reviewloop.http;

import org.jspecify.annotations.NullMarked;
