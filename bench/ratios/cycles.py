"""Has Blender render scene.glb, with matte surfaces and no denoiser, and write cycles.npz.

Usage: blender --background --python cycles.py -- WIDTHxHEIGHT SAMPLES
"""
import math
import os
import sys
import time

import bpy  # type: ignore[import]
import numpy

setattr(numpy, "bool", bool)  # Blender 3.4's importer still uses this name

size, samples = sys.argv[-2:]
width, height = map(int, size.split("x"))
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.import_scene.gltf(filepath="scene.glb", convert_lighting_mode="RAW")
scene = bpy.context.scene
scene.camera = next(thing for thing in scene.objects if thing.type == "CAMERA")

for material in bpy.data.materials:
    nodes = material.node_tree.nodes
    matte = nodes.new("ShaderNodeBsdfDiffuse")
    matte.inputs["Color"].default_value = nodes["Principled BSDF"].inputs["Base Color"].default_value
    material.node_tree.links.new(matte.outputs[0], nodes["Material Output"].inputs["Surface"])
for light in bpy.data.lights:  # from lux and candelas, at 683 lumens a watt
    light.energy, light.shadow_soft_size = light.energy / 683, 0
    if light.type == "SUN":
        light.angle = 0
    else:
        light.energy *= 4 * math.pi
scene.world = bpy.data.worlds.new("sky")
scene.world.use_nodes = True
scene.world.node_tree.nodes["Background"].inputs["Color"].default_value = (*scene.get("background", (0, 0, 0)), 1)  # among the extras

render, cycles = scene.render, scene.cycles
render.engine, render.resolution_x, render.resolution_y, render.filepath = "CYCLES", width, height, os.path.abspath("cycles.exr")
render.image_settings.file_format, render.image_settings.color_depth = "OPEN_EXR", "32"
cycles.samples, cycles.max_bounces, cycles.diffuse_bounces = int(samples), 20, 20
cycles.use_denoising, cycles.use_adaptive_sampling, cycles.sample_clamp_indirect, cycles.light_sampling_threshold = False, False, 0, 0
cycles.pixel_filter_type = "BOX"

start = time.process_time()
bpy.ops.render.render(write_still=True)
seconds = time.process_time() - start
picture = numpy.array(bpy.data.images.load(render.filepath).pixels[:]).reshape(height, width, 4)[..., :3]
numpy.savez("cycles.npz", picture=picture, seconds=seconds)
