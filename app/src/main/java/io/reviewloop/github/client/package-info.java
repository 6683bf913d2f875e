/** Calls GitHub's GraphQL and REST APIs. */
@NullMarked
package io.reviewloop.github.client;

import org.jspecify.annotations.NullMarked;
