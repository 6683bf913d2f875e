package io.reviewloop.dashboard;

import io.reviewloop.model.Problem;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Map;
import org.springframework.core.annotation.Order;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.method.annotation.MethodArgumentTypeMismatchException;
import org.springframework.web.servlet.ModelAndView;

/** People get a page, or a message on the page of their form, where the API's callers get a problem detail. */
@ControllerAdvice(basePackageClasses = ErrorPages.class)
@Order(0)
class ErrorPages {
    @ExceptionHandler
    ModelAndView foreseen(Problem problem, HttpServletRequest request) {
        String message = String.valueOf(problem.getMessage());
        if (request.getMethod().equals("POST") && problem.kind() != Problem.Kind.FORBIDDEN) {
            return new ModelAndView(Back.failure(message));
        }
        return switch (problem.kind()) {
            case NOT_FOUND -> page(HttpStatus.NOT_FOUND, missingAt(request.getRequestURI()));
            case FORBIDDEN -> page(HttpStatus.FORBIDDEN, message);
            case UPSTREAM -> page(HttpStatus.BAD_GATEWAY, message);
            default -> page(HttpStatus.BAD_REQUEST, message);
        };
    }

    @ExceptionHandler
    ModelAndView unreadable(MethodArgumentTypeMismatchException e) {
        return page(
                HttpStatus.BAD_REQUEST,
                "The address has a value for \"%s\" that cannot be read.".formatted(e.getName()));
    }

    /** In place of the problem's own words, which send its reader to the API. */
    private static String missingAt(String path) {
        return path.endsWith("/patch")
                ? "There are no such fixes waiting to be pushed. They may have been pushed or made anew since; the loop's page has the latest."
                : "There is no such loop on this service, or none that you may see.";
    }

    private static ModelAndView page(HttpStatus status, String explanation) {
        return new ModelAndView("error", Map.of("status", status.value(), "explanation", explanation), status);
    }
}
