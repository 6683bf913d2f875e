package io.reviewloop.ui.mcp;

import io.modelcontextprotocol.spec.McpSchema;
import io.reviewloop.access.Requester;
import io.reviewloop.loop.service.ExternalTaskService;
import jakarta.servlet.Servlet;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Locale;
import java.util.function.Supplier;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** Creates the MCP server on the first call, so that it does not slow the start of a service that no agent uses. */
@RestController
class McpController {
    private final Supplier<Servlet> server;
    private final String publicUrl;

    McpController(McpToolHandler tools, @Value("${reviewloop.public-url:}") String publicUrl) {
        this.server = SingletonSupplier.of(() -> McpServletFactory.create(tools));
        this.publicUrl = publicUrl.toLowerCase(Locale.ROOT) + "/";
    }

    @RequestMapping("/mcp")
    void serve(Requester requester, HttpServletRequest request, HttpServletResponse response)
            throws IOException, ServletException {
        String origin = request.getHeader(HttpHeaders.ORIGIN);
        if (origin != null && !isOwnOrigin(origin, request.getLocalPort())) {
            reject(
                    response,
                    HttpStatus.FORBIDDEN,
                    "Pages of other sites may not call this service. Send no Origin header, or that of reviewloop.public-url.");
        } else if (!request.getMethod().equals("POST")) {
            response.setHeader(HttpHeaders.ALLOW, "POST");
            reject(
                    response,
                    HttpStatus.METHOD_NOT_ALLOWED,
                    "This server has no event stream and no sessions. POST each message.");
        } else if (request.getContentLengthLong() > ExternalTaskService.MAX_ANSWER_BYTES) {
            reject(
                    response,
                    HttpStatus.CONTENT_TOO_LARGE,
                    "The message is larger than 2 MiB. Leave generated files out of a patch.");
        } else {
            request.setAttribute(McpServletFactory.REQUESTER_ATTRIBUTE, requester.asAgent());
            server.get().service(request, response);
        }
    }

    /** Does not compare with the Host header, which matches the foreign origin under DNS rebinding. */
    private boolean isOwnOrigin(String origin, int port) {
        return origin.matches("http://(localhost|127\\.0\\.0\\.1|\\[::1]):" + port)
                || (origin.matches("https?://[^/]+") && publicUrl.startsWith(origin + "/"));
    }

    private static void reject(HttpServletResponse response, HttpStatus status, String message) throws IOException {
        response.setStatus(status.value());
        response.setContentType("application/json");
        response.getWriter().write(McpServletFactory.error(McpSchema.ErrorCodes.INVALID_REQUEST, message));
    }
}
