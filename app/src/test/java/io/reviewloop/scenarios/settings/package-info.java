/**
 * Scenarios that start the service with settings of their own. Classes run in alphabetical order, so these come after
 * the other scenarios, which then need no restart to get the default settings back.
 */
package io.reviewloop.scenarios.settings;
