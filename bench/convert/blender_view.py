"""Has Blender import a glTF file and render what its camera covers, as the alpha of a 640x480 PNG.

Usage: blender --background --python blender_view.py -- MODEL PICTURE
"""
import sys

import bpy
import numpy

numpy.bool = bool  # Blender 3.4's importer still uses this name

model, picture = sys.argv[-2:]
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.import_scene.gltf(filepath=model)
scene = bpy.context.scene
scene.camera = next(thing for thing in scene.objects if thing.type == "CAMERA")
scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising, scene.cycles.filter_width = "CYCLES", 8, False, 0.01
scene.render.resolution_x, scene.render.resolution_y, scene.render.film_transparent = 640, 480, True
scene.view_settings.view_transform, scene.render.filepath = "Standard", picture
bpy.ops.render.render(write_still=True)
