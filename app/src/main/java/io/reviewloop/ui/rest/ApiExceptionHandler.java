package io.reviewloop.ui.rest;

import static java.util.Objects.requireNonNullElse;

import io.reviewloop.platform.Problem;
import io.reviewloop.platform.database.DatabaseOutage;
import io.reviewloop.platform.messages.TextFormat;
import jakarta.servlet.http.HttpServletRequest;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.http.ResponseEntity;
import org.springframework.http.converter.HttpMessageNotReadableException;
import org.springframework.web.ErrorResponse;
import org.springframework.web.HttpMediaTypeNotSupportedException;
import org.springframework.web.bind.MethodArgumentNotValidException;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.method.annotation.MethodArgumentTypeMismatchException;
import tools.jackson.databind.exc.MismatchedInputException;
import tools.jackson.databind.exc.UnrecognizedPropertyException;

/** Turns every failure into an RFC 9457 problem detail that names the cause and the remedy. */
@RestControllerAdvice
class ApiExceptionHandler {
    private static final Logger log = LoggerFactory.getLogger(ApiExceptionHandler.class);
    private static final Map<Class<?>, String> TYPE_DESCRIPTIONS = Map.ofEntries(
            Map.entry(Boolean.class, "true or false"),
            Map.entry(Integer.class, "a whole number"),
            Map.entry(Long.class, "a whole number"),
            Map.entry(long.class, "a whole number"),
            Map.entry(LocalDate.class, "a date, such as 2026-01-31"),
            Map.entry(LinkedHashMap.class, "an object"),
            Map.entry(ArrayList.class, "a list"),
            Map.entry(List.class, "a list of whole numbers, such as 3,4"));

    @ExceptionHandler
    ProblemDetail handleProblem(Problem problem) {
        HttpStatus status = switch (problem.kind()) {
            case INVALID -> HttpStatus.BAD_REQUEST;
            case UNAUTHENTICATED -> HttpStatus.UNAUTHORIZED;
            case FORBIDDEN -> HttpStatus.FORBIDDEN;
            case NOT_FOUND -> HttpStatus.NOT_FOUND;
            case CONFLICT -> HttpStatus.CONFLICT;
            case TOO_LARGE -> HttpStatus.CONTENT_TOO_LARGE;
            case REFUSED -> HttpStatus.UNPROCESSABLE_CONTENT;
            case UPSTREAM -> HttpStatus.BAD_GATEWAY;
            case UNAVAILABLE -> HttpStatus.SERVICE_UNAVAILABLE;
        };
        return ProblemDetail.forStatusAndDetail(status, problem.getMessage());
    }

    @ExceptionHandler
    ProblemDetail handleUnreadableBody(HttpMessageNotReadableException e) {
        String detail = "The body is not a JSON object. GET /v3/api-docs describes the one to send.";
        if (e.getCause() instanceof UnrecognizedPropertyException unknown) {
            detail = "\"%s\" is not a member of this request. Use %s."
                    .formatted(TextFormat.truncate(unknown.getPropertyName(), 60), unknown.getKnownPropertyIds());
        } else if (e.getCause() instanceof MismatchedInputException mismatch
                && !mismatch.getPath().isEmpty()
                && mismatch.getTargetType() != null) {
            detail = describeExpectedType(mismatch.getPath().get(0).getPropertyName(), mismatch.getTargetType());
        }
        return ProblemDetail.forStatusAndDetail(HttpStatus.BAD_REQUEST, detail);
    }

    @ExceptionHandler
    ProblemDetail handleInvalidParameter(MethodArgumentTypeMismatchException e) {
        return e.getName().equals("id")
                ? ProblemDetail.forStatusAndDetail(
                        HttpStatus.NOT_FOUND,
                        "There is no such loop or finding: their ids are numbers. `reviewloop list` shows the loops.")
                : ProblemDetail.forStatusAndDetail(
                        HttpStatus.BAD_REQUEST,
                        describeExpectedType(e.getName(), e.getParameter().getParameterType()));
    }

    /** Of a {@link Page.Request}, only the limit can fail to bind. */
    @ExceptionHandler
    ProblemDetail handleInvalidPage(MethodArgumentNotValidException e) {
        return ProblemDetail.forStatusAndDetail(HttpStatus.BAD_REQUEST, describeExpectedType("limit", Integer.class));
    }

    private static String describeExpectedType(String name, Class<?> type) {
        String expected = type.isEnum()
                ? "one of " + Arrays.toString(type.getEnumConstants())
                : TYPE_DESCRIPTIONS.getOrDefault(type, "a string");
        return "%s must be %s.".formatted(name, expected);
    }

    @ExceptionHandler
    ResponseEntity<ProblemDetail> handleOtherException(Exception e, HttpServletRequest request) throws Exception {
        if (!request.getRequestURI().startsWith("/api/")) {
            // Rethrow for the servlet's error page, which the dashboard renders.
            throw e;
        }
        if (e instanceof ErrorResponse errorResponse) {
            ProblemDetail problem = errorResponse.getBody();
            String remedy = e instanceof HttpMediaTypeNotSupportedException
                    ? "Send Content-Type: application/json."
                    : "GET /v3/api-docs describes the API.";
            problem.setDetail(TextFormat.asSentence(requireNonNullElse(problem.getDetail(), "")) + " " + remedy);
            return ResponseEntity.of(problem)
                    .headers(errorResponse.getHeaders())
                    .build();
        }
        if (DatabaseOutage.isCauseOf(e)) {
            return ResponseEntity.of(handleProblem(Problem.unavailable(DatabaseOutage.MESSAGE)))
                    .build();
        }
        log.error("A request failed", e);
        String detail = "ReviewLoop hit an unexpected error. Try again; the service's log has the details.";
        return ResponseEntity.of(ProblemDetail.forStatusAndDetail(HttpStatus.INTERNAL_SERVER_ERROR, detail))
                .build();
    }
}
