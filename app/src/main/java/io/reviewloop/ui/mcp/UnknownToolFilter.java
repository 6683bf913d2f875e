package io.reviewloop.ui.mcp;

import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.server.McpStatelessServerHandler;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCResponse;
import io.modelcontextprotocol.spec.McpStatelessServerTransport;
import io.reviewloop.platform.messages.TextFormat;
import java.util.List;
import java.util.Map;
import reactor.core.publisher.Mono;

/** Answers a call of a tool that does not exist. The SDK's own error calls every such tool "invalid_tool_name". */
record UnknownToolFilter(McpStatelessServerTransport transport, List<String> tools)
        implements McpStatelessServerTransport {
    @Override
    public void setMcpHandler(McpStatelessServerHandler server) {
        transport.setMcpHandler(new McpStatelessServerHandler() {
            @Override
            public Mono<JSONRPCResponse> handleRequest(McpTransportContext context, McpSchema.JSONRPCRequest request) {
                return request.method().equals(McpSchema.METHOD_TOOLS_CALL)
                                && request.params() instanceof Map<?, ?> parameters
                                && parameters.get("name") instanceof String tool
                                && !tools.contains(tool)
                        ? Mono.just(JSONRPCResponse.error(request.id(), unknown(tool)))
                        : server.handleRequest(context, request);
            }

            @Override
            public Mono<Void> handleNotification(
                    McpTransportContext context, McpSchema.JSONRPCNotification notification) {
                return server.handleNotification(context, notification);
            }
        });
    }

    private JSONRPCResponse.JSONRPCError unknown(String tool) {
        return new JSONRPCResponse.JSONRPCError(
                McpSchema.ErrorCodes.INVALID_PARAMS,
                "There is no tool \"%s\". The tools are %s."
                        .formatted(TextFormat.truncate(tool, 60), String.join(", ", tools)));
    }

    @Override
    public Mono<Void> closeGracefully() {
        return transport.closeGracefully();
    }

    @Override
    public List<String> protocolVersions() {
        return transport.protocolVersions();
    }
}
