package io.reviewloop.mcp;

import io.modelcontextprotocol.spec.McpSchema;
import io.reviewloop.access.Requester;
import io.reviewloop.facade.TaskService;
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

/** {@code /mcp}. The server is made at the first call, so a service that no agent uses pays nothing for it at start. */
@RestController
class McpController {
    private final Supplier<Servlet> server;
    private final String publicUrl;

    McpController(Tools tools, @Value("${reviewloop.public-url:}") String publicUrl) {
        this.server = SingletonSupplier.of(() -> Server.of(tools));
        this.publicUrl = publicUrl.toLowerCase(Locale.ROOT) + "/";
    }

    @RequestMapping("/mcp")
    void serve(Requester who, HttpServletRequest request, HttpServletResponse response)
            throws IOException, ServletException {
        String origin = request.getHeader(HttpHeaders.ORIGIN);
        if (origin != null && !isOurs(origin, request.getLocalPort())) {
            refuse(
                    response,
                    HttpStatus.FORBIDDEN,
                    "Pages of other sites may not call this service. Send no Origin header, or that of reviewloop.public-url.");
        } else if (!request.getMethod().equals("POST")) {
            response.setHeader(HttpHeaders.ALLOW, "POST");
            refuse(
                    response,
                    HttpStatus.METHOD_NOT_ALLOWED,
                    "This server has no event stream and no sessions. POST each message.");
        } else if (request.getContentLengthLong() > TaskService.LARGEST_ANSWER) {
            refuse(
                    response,
                    HttpStatus.CONTENT_TOO_LARGE,
                    "The message is larger than 2 MiB. Leave generated files out of a patch.");
        } else {
            request.setAttribute(Server.REQUESTER, who.throughAgent());
            server.get().service(request, response);
        }
    }

    /** The Host header proves nothing: under DNS rebinding it agrees with the foreign origin. */
    private boolean isOurs(String origin, int port) {
        return origin.matches("http://(localhost|127\\.0\\.0\\.1|\\[::1]):" + port)
                || (origin.matches("https?://[^/]+") && publicUrl.startsWith(origin + "/"));
    }

    private static void refuse(HttpServletResponse response, HttpStatus status, String message) throws IOException {
        response.setStatus(status.value());
        response.setContentType("application/json");
        response.getWriter().write(Server.error(McpSchema.ErrorCodes.INVALID_REQUEST, message));
    }
}
