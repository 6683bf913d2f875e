/** HTTP clients, proxies and allowed hosts. */
@NullMarked
package io.reviewloop.platform.http;

import org.jspecify.annotations.NullMarked;
