<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>steady.ecs</groupId>
    <artifactId>steady-ecs</artifactId>
    <version>1.0.0</version>
  </parent>

  <artifactId>steady-ecs-service</artifactId>
  <description>The handlers of Steady::ECS::Service.</description>

  <properties>
    <steady.kind>service</steady.kind>
  </properties>

  <dependencies>
    <dependency>
      <groupId>steady.ecs</groupId>
      <artifactId>steady-ecs-provider</artifactId>
      <version>${project.version}</version>
    </dependency>
    <!-- cfn reads this version as text, so it cannot be inherited or a property. -->
    <dependency>
      <groupId>software.amazon.cloudformation</groupId>
      <artifactId>aws-cloudformation-rpdk-java-plugin</artifactId>
      <version>2.2.5</version>
    </dependency>
    <dependency>
      <groupId>steady.ecs</groupId>
      <artifactId>steady-ecs-simulator</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>steady.ecs</groupId>
      <artifactId>steady-ecs-provider</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.dashjoin</groupId>
      <artifactId>jsonata</artifactId>
    </dependency>
    <dependency>
      <groupId>org.mockito</groupId>
      <artifactId>mockito-core</artifactId>
    </dependency>
  </dependencies>
</project>
