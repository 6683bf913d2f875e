/** The door for agents: MCP tools over the facade. */
@NullMarked
package io.reviewloop.mcp;

import org.jspecify.annotations.NullMarked;
