<configuration>
  <!-- For what runs before Spring has set logging up: the test database, and the unit tests. -->
  <include resource="org/springframework/boot/logging/logback/defaults.xml"/>
  <include resource="org/springframework/boot/logging/logback/console-appender.xml"/>
  <!-- It logs an error wherever there is no Docker, which is a case that the tests provide for. -->
  <logger name="org.testcontainers" level="OFF"/>
  <root level="WARN">
    <appender-ref ref="CONSOLE"/>
  </root>
</configuration>
