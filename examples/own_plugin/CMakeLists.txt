cmake_minimum_required(VERSION 3.25)
project(OwnPlugin LANGUAGES CXX)

find_package(Vlasta 0.1 REQUIRED)

add_executable(krook krook.cpp)
target_link_libraries(krook PRIVATE Vlasta::solver)
