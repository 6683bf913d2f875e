/** GitHub's GraphQL API: documents, the credential, the budget and pacing. Its JSON shapes stay in here. */
@NullMarked
package io.reviewloop.github;

import org.jspecify.annotations.NullMarked;
