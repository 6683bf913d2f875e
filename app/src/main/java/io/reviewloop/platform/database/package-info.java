/** PostgreSQL, embedded or as a server, its migrations, and the SQL client. */
@NullMarked
package io.reviewloop.platform.database;

import org.jspecify.annotations.NullMarked;
