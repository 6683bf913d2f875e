package io.reviewloop.ui.dashboard;

import io.reviewloop.platform.Problem;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Map;
import org.springframework.core.annotation.Order;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.method.annotation.MethodArgumentTypeMismatchException;
import org.springframework.web.servlet.ModelAndView;

/** Renders a failure as an error page, or as a message on the page that the form came from. */
@ControllerAdvice(basePackageClasses = DashboardExceptionHandler.class)
@Order(0)
class DashboardExceptionHandler {
    @ExceptionHandler
    ModelAndView handleProblem(Problem problem, HttpServletRequest request) {
        String message = String.valueOf(problem.getMessage());
        if (request.getMethod().equals("POST") && problem.kind() != Problem.Kind.FORBIDDEN) {
            return new ModelAndView(RedirectBackView.failure(message));
        }
        return switch (problem.kind()) {
            case NOT_FOUND -> errorPage(HttpStatus.NOT_FOUND, notFoundMessage(request.getRequestURI()));
            case FORBIDDEN -> errorPage(HttpStatus.FORBIDDEN, message);
            case UPSTREAM -> errorPage(HttpStatus.BAD_GATEWAY, message);
            default -> errorPage(HttpStatus.BAD_REQUEST, message);
        };
    }

    @ExceptionHandler
    ModelAndView handleInvalidParameter(MethodArgumentTypeMismatchException e) {
        return errorPage(
                HttpStatus.BAD_REQUEST,
                "The address has a value for \"%s\" that cannot be read.".formatted(e.getName()));
    }

    /** Replaces the problem's own message, which refers the reader to the API. */
    private static String notFoundMessage(String path) {
        if (path.contains("/verifications/")) {
            return "There is no such build log, or none that you may see. The loop's page links to each of its logs.";
        }
        return path.endsWith("/patch")
                ? "There are no such fixes waiting to be pushed. They may have been pushed or replaced since; the loop's page has the latest."
                : "There is no such loop on this service, or none that you may see.";
    }

    private static ModelAndView errorPage(HttpStatus status, String explanation) {
        return new ModelAndView("error", Map.of("status", status.value(), "explanation", explanation), status);
    }
}
