<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.reviewloop</groupId>
    <artifactId>reviewloop-parent</artifactId>
    <version>${revision}</version>
  </parent>

  <artifactId>sandbox</artifactId>
  <name>ReviewLoop sandbox</name>
  <description>A GitHub stand-in for tests and the demo.</description>

  <properties>
    <argLine>${test.jvm}</argLine>
  </properties>

  <dependencies>
    <!-- A real GraphQL engine, so that a wrong document fails here as it would on GitHub. -->
    <dependency>
      <groupId>com.graphql-java</groupId>
      <artifactId>graphql-java</artifactId>
    </dependency>
    <dependency>
      <groupId>tools.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>

    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.springframework.boot</groupId>
        <artifactId>spring-boot-maven-plugin</artifactId>
        <configuration>
          <!-- The plain jar stays the module's artifact, for the service's tests. -->
          <classifier>demo</classifier>
          <mainClass>io.reviewloop.sandbox.demo.Demo</mainClass>
        </configuration>
      </plugin>
    </plugins>
    <finalName>sandbox</finalName>
  </build>

  <profiles>
    <!-- A live run needs this module, but not its tests. See CONTRIBUTING.md. -->
    <profile>
      <id>live</id>
      <properties>
        <skipTests>true</skipTests>
      </properties>
    </profile>
  </profiles>
</project>
