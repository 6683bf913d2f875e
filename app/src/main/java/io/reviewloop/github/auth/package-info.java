/** Users' tokens and the GitHub App. */
@NullMarked
package io.reviewloop.github.auth;

import org.jspecify.annotations.NullMarked;
