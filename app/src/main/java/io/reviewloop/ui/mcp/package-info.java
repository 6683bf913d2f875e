/** The MCP server. */
@NullMarked
package io.reviewloop.ui.mcp;

import org.jspecify.annotations.NullMarked;
