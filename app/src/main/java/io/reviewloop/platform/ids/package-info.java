/** The ids of commits, trees and GraphQL nodes. */
@NullMarked
package io.reviewloop.platform.ids;

import org.jspecify.annotations.NullMarked;
